from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import TemporaryFileUploadHandler


class NamelessFileHandler(TemporaryFileUploadHandler):
    """Django would end the temporary file's name with the sender's extension, of any length."""

    def new_file(self, field_name: str, file_name: str, *args: Any, **kwargs: Any) -> None:
        super().new_file(field_name, "file", *args, **kwargs)
        self.file_name = file_name

    def file_complete(self, file_size: int) -> UploadedFile[bytes] | None:
        self.file.name = self.file_name
        return super().file_complete(file_size)
