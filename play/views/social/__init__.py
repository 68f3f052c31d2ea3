"""The pages of members, evenings and invitations."""
