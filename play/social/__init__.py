"""What brings people back to a table: members, evenings, invitations, rematches and games by turns."""
