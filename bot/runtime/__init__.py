"""Tasks, threads and child processes. Nothing here knows of chats or matches."""
