"""What is shown of a campaign, to the GM and to each player, and the words for it."""
