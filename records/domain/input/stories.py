"""What the requests about a record's stories take."""

from pydantic import Field

from records.domain.input.fields import Address, Count, PrivateText, Shape

MOST_STORIES = 200


class Stories(Shape):
    urls: list[Address] = Field(max_length=MOST_STORIES, description="The whole list. Private.")


class AddStory(Shape):
    url: Address


class CheckStory(Shape):
    note: PrivateText | None = Field(None, description="What you did about it. Private.")
    as_of: Count | None = Field(
        None, description="From `unchecked`. A later change to the record is then a conflict."
    )
