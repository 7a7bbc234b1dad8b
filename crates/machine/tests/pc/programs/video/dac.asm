; The DAC's ports.

        org     100h
%include "video.inc"

        video   13h
; A mode set leaves the write index at 0, which the smallest intros count on.
        expect_reads DAC_WRITE_INDEX, 0

; Six bits are kept, and both indexes wrap after 255.
        send    DAC_WRITE_INDEX, 255
        send    DAC_DATA, 0FFh, 41h, 82h, 4, 5, 6
        send    DAC_READ_INDEX, 255
        expect_reads DAC_DATA, 3Fh, 1, 2, 4, 5, 6

; A word written to the index port also gives the red.
        set     DAC_WRITE_INDEX, 7, 10
        send    DAC_DATA, 11, 12
        send    DAC_READ_INDEX, 7
        expect_reads DAC_DATA, 10, 11, 12

; An entry changes on its third byte, and not before.
        send    DAC_WRITE_INDEX, 7
        send    DAC_DATA, 1, 1
        send    DAC_READ_INDEX, 7
        expect_reads DAC_DATA, 10, 11, 12
        pass
