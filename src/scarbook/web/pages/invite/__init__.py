"""The Invite page."""
