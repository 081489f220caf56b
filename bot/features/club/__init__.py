"""What a community's admins choose: its terms, where its matches are played, its results chat and its seasons."""
