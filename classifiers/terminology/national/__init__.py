"""National lists: ICD-10 as a country publishes it, imported from CSV or ClaML."""
