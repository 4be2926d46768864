const vscode = require("vscode");

exports.activate = () => ({
  environments: {
    getActiveEnvironmentPath: () => ({
      path: `${vscode.workspace.workspaceFolders[0].uri.fsPath}/env/python`,
    }),
    onDidChangeActiveEnvironmentPath: new vscode.EventEmitter().event,
  },
});
