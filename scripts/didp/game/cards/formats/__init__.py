"""Turn a spreadsheet's file into tabs of cells. Each kind of file has a module."""
