"""Words as search and the gate compare them: folded, in lower case and stemmed."""

import tantivy

# Letters and digits part, so that MK-3475, MK 3475 and MK3475 are the same two words.
TOKEN = r"[^\W\d_]+|\d+(?:[.,]\d+)*"
ANALYZER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.regex(TOKEN))
    .filter(tantivy.Filter.remove_long(60))
    .filter(tantivy.Filter.ascii_fold())
    .filter(tantivy.Filter.lowercase())
    .filter(tantivy.Filter.stemmer("english"))
    .build()
)
