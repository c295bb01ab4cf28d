"""What the Python clients print; clients.pl explains it."""


def check(name, actual, expected):
    print(name, repr(actual), repr(expected), sep="\t")
