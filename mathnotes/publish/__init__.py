"""The tool that makes a site. It knows no note. The architecture page gives its steps in their order."""
