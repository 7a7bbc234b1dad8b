; Every entry of the default palettes. The checksums are those of DOSBox 0.74.

        org     100h
%include "video.inc"

; expect_palette MODE, ENTRIES, CHECKSUM
%macro expect_palette 3
        video   %1
        mov     cx, %2 * 3
        call    checksum
        expect  bx, %3
%endmacro

        expect_palette 03h, 64, 0BB40h
        expect_palette 07h, 64, 5900h
        expect_palette 0Dh, 64, 52ECh
        expect_palette 12h, 64, 0BB40h
        expect_palette 13h, 256, 0BADCh
        pass

; Returns in BX the hash (31 times the last, plus the next) of the DAC's first CX components. Clobbers AX, CX, DX.
checksum:
        send    DAC_READ_INDEX, 0
        xor     bx, bx
.next:  mov     ax, 31
        mul     bx
        mov     bx, ax
        mov     dx, DAC_DATA
        in      al, dx
        cbw
        add     bx, ax
        loop    .next
        ret
