"""What a community's admins choose, and what comes of it: where matches go, results, seasons and history."""
