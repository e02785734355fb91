def fit(data):
    return sum(data) / len(data)
