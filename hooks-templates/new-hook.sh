#!/bin/sh
# ultragit init made this file. Lines that you add below run too.
