"""The campaign file itself. Nothing outside `scarbook.campaign` touches it."""
