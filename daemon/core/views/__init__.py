"""State turned into what players see: bars, menus and chat pages."""
