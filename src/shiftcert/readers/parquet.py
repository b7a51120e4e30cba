"""One Parquet file, read a batch at a time however large its row groups are."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from shiftcert.readers.source import Source
from shiftcert.readers.table import HEAD_ROWS, Table

_NO_TEXT = re.compile("^(duration|extension)|binary|ARROW:extension")


class ParquetTable(Table):
    """Only the columns in use are decoded. Polars' own reader takes three times the memory."""

    def __init__(self, source: Source) -> None:
        super().__init__(source.name)
        self._source = source
        with self._open() as file:
            schema, metadata = file.schema_arrow, file.metadata
            bulky = [
                f.name
                for f in schema
                if f.type.num_fields or _NO_TEXT.search(f"{f.type}{f.metadata}")
            ]
            self._describe(schema.names, metadata.num_rows, bulky)
            self._refuse_joined_files(metadata)

    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        with self._source.open() as content:
            try:
                # Without a buffer size, or with pre-buffering, whole row groups are loaded.
                yield pq.ParquetFile(
                    content, buffer_size=2**16, pre_buffer=False, page_checksum_verification=True
                )
            except (pa.ArrowInvalid, pl.exceptions.PanicException) as error:
                raise self.error("the Parquet file is cut short or damaged") from error

    def _refuse_joined_files(self, metadata: pq.FileMetaData) -> None:
        """The last footer tells of the last file alone. It starts within the bytes left untold."""
        with self._source.open() as content:
            untold = content.seek(0, 2) - metadata.serialized_size
            for group in map(metadata.row_group, range(metadata.num_row_groups)[-1:]):
                for last in map(group.column, range(group.num_columns)[-1:]):
                    untold -= last.data_page_offset
            content.seek(0)
            block = b""
            while content.tell() < untold and (more := content.read(2**20)):
                if b"\0PAR1PAR1" in (block := block[-8:] + more):
                    raise self.error(
                        "several Parquet files are joined end to end, which hides all but one; "
                        "give their folder, or a quoted pattern such as 'parts/*.parquet'"
                    )

    def head(self, names: Sequence[str]) -> pl.DataFrame:
        return next(self._frames(names, HEAD_ROWS), pl.DataFrame(schema=list(names)))

    def _read(self, numbers: Sequence[str], texts: Sequence[str]) -> Iterator[pl.DataFrame]:
        names = [*numbers, *texts]
        return self._frames(names, self._batch_rows(names))

    def _frames(self, names: Sequence[str], rows: int) -> Iterator[pl.DataFrame]:
        own = [self.header[self._position[name]] for name in names]
        with self._open() as file:
            for batch in file.iter_batches(rows, columns=own, use_threads=False):
                yield pl.DataFrame(batch.select(own).rename_columns(list(names)))
