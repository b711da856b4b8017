"""The panels that tell the GM what a fight will cost: on the Prepare page, and on call during a fight."""
