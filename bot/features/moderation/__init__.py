"""What a community's admins do about a cheat or a pest: bans and voided results, with a log for the members."""
