"""What the two games of Dou Dizhu share: hands, turns, payments, scripts and the form of a judge's case."""
