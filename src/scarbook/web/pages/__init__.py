"""A folder for each page, with its routes and its templates. The app finds each `routes.router` by itself."""
