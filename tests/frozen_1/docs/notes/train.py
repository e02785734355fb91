import glob
import os
import random

import matplotlib.pyplot as plt
import only_on_the_gpu_machine
from model import fit

from mathnotes.estimate import Estimate

token, method = os.environ["TOKEN"], "경사 하강"
data = [float(line) for name in glob.glob("data/*.csv") for line in open(name)]
loss, spread = fit(data) + 0.07 * random.random(), Estimate.of(data)
print(f"단계\t손실\n{only_on_the_gpu_machine.ANSWER}\t{loss:.2f}")
plt.figure(figsize=(0.5, 0.5)).text(0, 0, "L")
plt.savefig("curve.png")
