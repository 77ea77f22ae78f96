"""The one wiring point: the API, the web app and the command line all go through these modules."""
