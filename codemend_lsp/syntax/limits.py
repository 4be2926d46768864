"""How much of a script is read."""

# Past these, the script is refused.
MOST_CHARACTERS = 5_000_000
DEEPEST_BRACKETS = 100
DEEPEST_BLOCKS = 100
MOST_SEMICOLONS = 200  # in one logical line

# Past these, the rest of the construct is left alone.
LONGEST_LIST = 1_500  # characters of code in one `[...]`
LONGEST_GROUP = 6_000  # characters of code in one `(...)` or `{...}`
LONGEST_STATEMENT = 30_000  # characters of code, once long groups are cut short
DEEPEST_EXPRESSION = 100  # levels of calls, attributes and operators
DEEPEST_HELPERS = 8  # functions that call functions
MOST_RERUNS = 20  # times the script's length that is traced again through function calls
LONGEST_ALIAS_CHAIN = 12  # variables defined by other variables
MOST_PANELS = 400  # cells of one grid
MOST_VARIABLES = 500  # those bound last are offered as data
MOST_ITEMS = 200  # items of a display, and values of a loop variable
LONGEST_STRING = 80  # among the script's short strings
