"""The largest inputs that are read. docs/input-files.md lists them for users."""

ROWS = 200_000_000
COLUMNS = 101_000
CLASSES = 100_000
GROUPS = 1_000
LINE_BYTES = 16 * 2**20
TITLE_LINES = 200  # lines above the header
BLANK_LINES = 2_000_000  # beyond one for each row; a spreadsheet can leave a million
ARRAY_BYTES = 8 * 2**30  # one array of an .npz, which is loaded whole
DOCUMENT_BYTES = 256 * 2**20  # a JSON array or a spreadsheet, which is parsed whole
OBSERVATION_ROWS = 1_000_000  # for a Gaussian process, with gaps; a fit takes far fewer
