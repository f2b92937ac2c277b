"""Reading the text of a document: plain, Markdown, a web page, PDF or Word."""
