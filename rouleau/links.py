"""The invitation link that signs a member in to the web app."""


def join_link(base_url: str, campaign: str, token: str) -> str:
    # A browser never sends the fragment, so the token reaches no proxy's log and no link preview.
    return f"{base_url.rstrip('/')}/join/{campaign}#{token}"
