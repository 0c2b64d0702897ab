"""How a result was made, in words that a paper can use and with the works to cite."""
