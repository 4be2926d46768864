from codemend_lsp.cli import main

raise SystemExit(main())
