"""What a fight will cost a party: its difficulty, how many foes to bring, a series of fights, and one replayed."""
