"""The same questions answered without Scarbook, each as its own users would write it."""
