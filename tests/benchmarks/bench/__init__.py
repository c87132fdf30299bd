"""What a move costs in Teahouse and in its peers. Linux only: it reads /proc and pins processes."""
