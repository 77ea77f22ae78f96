"""The types of the API's answers. OpenAPI is made from them, and tests hold real answers to it.

Answers are not validated against them at run time: they are sent as the application gave them.
"""
