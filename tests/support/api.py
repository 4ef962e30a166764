from uuid import uuid4

from django.test import Client


class Person:
    """One owner with one conversation, through the public API."""

    def __init__(self, token=None):
        self.client = Client()
        self.token = token
        if not token:
            self.token = self.request("post", "/devices", {"adult": True, "consent": True}).json()["token"]
        self.conversation = self.request("post", "/conversations").json()
        self.id = self.conversation["id"]

    def request(self, method, path, body=None, **headers):
        headers["Authorization"] = f"Bearer {self.token}"
        call = getattr(self.client, method)
        return call(f"/api/v1{path}", body, content_type="application/json", headers=headers)

    def post(self, route, body=None):
        response = self.request("post", f"/conversations/{self.id}/{route}", body)
        if response.status_code == 200 and "recordVersion" in response.json():
            self.conversation = response.json()
        return response

    def send(self, text, turn_id=None):
        return self.post("turns", {"turnId": turn_id or str(uuid4()), "text": text})

    def say(self, *texts):
        for text in texts:
            response = self.send(text)
            assert response.status_code == 200, response.content.decode()
        return self.conversation

    def mutate(self, op, **fields):
        body = {"mutationId": str(uuid4()), "baseVersion": self.conversation["recordVersion"], "op": op}
        return self.post("mutations", body | fields)

    def do(self, op, **fields):
        response = self.mutate(op, **fields)
        assert response.status_code == 200, response.content.decode()
        return self.conversation

    def read(self):
        return self.request("get", f"/conversations/{self.id}").json()

    def line(self, text):
        lines = self.conversation["draft"] + self.conversation["record"]
        return min((item for item in lines if text in item["text"]), key=lambda item: len(item["text"]))

    @property
    def reply(self):
        return self.conversation["messages"][-1]["text"]
