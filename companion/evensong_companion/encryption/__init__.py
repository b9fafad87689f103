"""An encrypted journal as the player meets it. The store does the encrypting."""
