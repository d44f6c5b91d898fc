"""Every setting, as a field that saves itself."""
