"""The web app's home: a player's matches, and the chat's own screens with working buttons."""
