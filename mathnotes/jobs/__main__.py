import sys

from mathnotes.jobs.worker import main

if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3:])
