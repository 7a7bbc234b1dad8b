; 80x50 text with bright backgrounds in place of blinking.

        org     100h
%include "video.inc"

        video   03h
        video   1112h
        video   1003h, 0
        video   0200h, 0, 0, 314Fh
        video   0900h + 'Z', 0C0h, 1
        video   0100h, 0, 2000h
        hold
