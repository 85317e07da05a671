"""The generator behind the random ops, in plain integers."""


def philox(key, stream, index):
    """The four words of Philox4x32-10, after Salmon et al. (2011)."""
    word = 2**32
    counter = [index % word, index // word, stream % word, stream // word]
    keys = [key % word, key // word]
    for _ in range(10):
        high0, low0 = divmod(counter[0] * 0xD2511F53, word)
        high1, low1 = divmod(counter[2] * 0xCD9E8D57, word)
        counter = [high1 ^ counter[1] ^ keys[0], low1, high0 ^ counter[3] ^ keys[1], low0]
        keys = [(keys[0] + 0x9E3779B9) % word, (keys[1] + 0xBB67AE85) % word]
    return counter
