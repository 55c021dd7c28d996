extends: dragon-crosing
