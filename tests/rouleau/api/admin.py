"""The HTTP client of whoever holds a real server's admin token."""

from tests.rouleau.api.client import MemberClient


class AdminClient(MemberClient):
    """Its paths start at /v1."""

    def __init__(self, server):
        super().__init__(server, None, server.admin_token)
        self.path = "/v1"

    def campaigns(self, **wanted):
        return self.get("/admin/campaigns", **wanted)["campaigns"]

    def change(self, campaign, **changes):
        return self.request("PATCH", f"/admin/campaigns/{campaign.id}", changes)
