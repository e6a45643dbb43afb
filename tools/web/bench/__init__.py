"""The Python of the Machine and Workbench views. site/src/machine/protocol.ts has its records."""
