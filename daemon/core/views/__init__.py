"""State, turned into bars, menus and chat. A view remembers what it drew, and changes no state."""
