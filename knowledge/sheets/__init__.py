"""Cards as a spreadsheet: one row a card, with its source and its cases."""
