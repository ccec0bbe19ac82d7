"""The choices that an import takes. Each is needed only where the files leave room for doubt."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Short = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]
COLUMN = "The column's header, or its number from 1."


class ImportOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    head: Short | None = Field(None, description=COLUMN)
    relation: Short | None = Field(None, description=COLUMN)
    tail: Short | None = Field(None, description=COLUMN)
    time: Short | None = Field(None, description=f"{COLUMN} 'none' ignores times.")
    split: Short | None = Field(None, description=f"{COLUMN} 'none' ignores official splits.")
    header: bool | None = Field(None, description="Whether the first row names the columns.")
    day_first: bool | None = Field(None, description="Whether 03/04/2021 is the 3rd of April.")
    serial_dates: bool | None = Field(None, description="Whether 44259 is a spreadsheet's date.")
    delimiter: Literal["tab", "comma", "semicolon", "pipe", "space"] | None = None
    encoding: Short | None = Field(None, description="Such as utf-8 or cp1250.")
    sheet: Short | None = Field(None, description="The sheet of a workbook that has several.")
    skip_bad_rows: bool = Field(False, description="Drop and count rows that cannot be read.")
