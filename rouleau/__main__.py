from rouleau.cli import main

# A server's workers import this module again.
if __name__ == "__main__":
    main()
