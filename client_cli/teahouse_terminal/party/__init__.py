"""What the terminal shows and exports of a Bo Bing party."""
