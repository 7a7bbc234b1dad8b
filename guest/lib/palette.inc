; Palettes made of smooth ramps, so that adding to a pixel's value brightens it.
;
; A palette is a list of `shade` lines, which runs from entry 0 to entry 255 at
; most, and then `end_of_shades`.

%ifndef PALETTE_INC
%define PALETTE_INC

%include "lib/vga.inc"

struc key
        .distance:      resb 1
        .red:           resb 1
        .green:         resb 1
        .blue:          resb 1
endstruc

; shade DISTANCE, RED, GREEN, BLUE: the next DISTANCE entries fade from the
; colour before to this one.
%macro shade 4
                db %1, %2, %3, %4
%endmacro

%macro end_of_shades 0
                db 0
%endmacro

        section .text

; set_shades: sets the palette. Its first line has distance 1.
;   In:       SI = the list
;   Clobbers: AX, BX, CX, DX, SI, DI, BP
set_shades:
        xor     bp, bp                  ; the palette entry
        mov     di, si                  ; the key before
.key:
        mov     ch, [si + key.distance]
.entry:
        dec     ch
        mov     bx, key.blue
        call    mix_keys
        mov     cl, al
        mov     bx, key.green
        call    mix_keys
        mov     dh, al
        mov     bx, key.red
        call    mix_keys
        mov     bl, al
        mov     bh, dh
        mov     ax, bp
        call    set_palette_entry
        inc     bp
        test    ch, ch
        jnz     .entry
        mov     di, si
        add     si, key_size
        cmp     byte [si + key.distance], 0
        jne     .key
        ret

; mix_keys: red, green or blue, on the way from one key to the next.
;   In:       DI = the key before, SI = the key, BX = which of the three,
;             CH = entries still to go
;   Out:      AL = the value
;   Clobbers: AH
mix_keys:
        mov     al, [di + bx]
        sub     al, [si + bx]
        imul    ch
        idiv    byte [si + key.distance]
        add     al, [si + bx]
        ret

%endif
